package share

import (
	"regexp"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/profile/shapes"
)

// minSensitivePercent is the share of a column's values that must have a telling pattern.
const minSensitivePercent = 20

// kind is one sort of sensitive column. Words are as names.Tokens gives them, and a phrase has its words joined.
type kind struct {
	label string
	// phrases may stand anywhere among a name's words, stems even within a word, and endings only last.
	phrases, stems, endings []string
	// forms matches the patterns of such values.
	forms *regexp.Regexp
	// temporal is set if points in time can be of this kind.
	temporal bool
}

const cardNumbers = "card numbers"

var sensitiveShapes = map[string]string{shapes.IBAN: "bank accounts", shapes.Phone: "phone numbers"}

var kinds = []kind{
	{
		label: "national ids",
		phrases: strings.Fields(`ssn nino aadhaar aadhar cpf bsn pesel nationalid nationalidentity nationalidentification
			nationalnumber nationalinsurance socialinsurance taxid taxnumber taxpayerid taxpayernumber passportid personalid
			personalnumber citizenid governmentid idcard identitycard identitynumber nhsnumber driverlicense driverlicence
			drivinglicence drivinglicense`),
		stems:   strings.Fields("socialsecurity passport nationalid"),
		endings: strings.Fields("tin itin dni"),
		forms:   regexp.MustCompile(`^(999[- ]99[- ]9999|AA ?99 ?99 ?99 ?A|999\.999\.999-99|999\.9999\.9999\.99|(99)?999999-9999|9999 9999 9999)$`),
	},
	{
		label:   cardNumbers,
		phrases: strings.Fields("ccnumber ccnum ccn cardnum cardno cvv cvc iban"),
		stems:   strings.Fields("cardnumber"),
		endings: strings.Fields("creditcard debitcard paymentcard cardpan bankaccount"),
		forms:   regexp.MustCompile(`^(9999([- ]9999){3}|9999[- ]9{6}[- ]9{4,5})$`),
	},
	{
		label:   "phone numbers",
		phrases: strings.Fields("phone fax msisdn mobilenumber cellnumber contactnumber"),
		stems:   strings.Fields("phonenum phoneno cellphone homephone workphone mobilephone dayphone officephone contactphone businessphone"),
		endings: strings.Fields("mobile"),
		forms:   regexp.MustCompile(`^(\+9([ ().-]{0,2}9){7,14}|(9{1,2}[ .-])?(\(9{2,4}\) ?9{3,4}[ .-]?|999[ .-]999[ .-])9999)( ?A{1,3}\.? ?9+)?$`),
	},
	{
		label: "passwords or secrets",
		phrases: strings.Fields(`pwd secret secretkey credential apikey apitoken accesskey accesstoken authtoken refreshtoken
			sessiontoken resettoken bearertoken privatekey encryptionkey passcode passhash securityanswer`),
		stems:   strings.Fields("password passwd passphrase"),
		endings: strings.Fields("pin salt"),
	},
	{
		label:   "pay",
		phrases: strings.Fields("wage compensation remuneration bonus payrate hourlyrate basepay grosspay netpay payamount annualincome"),
		stems:   strings.Fields("salary"),
		endings: strings.Fields("pay income earning"),
	},
	{
		label:    "birth dates",
		phrases:  strings.Fields("birthyear yearofbirth datebirth bornon bornat bday"),
		stems:    strings.Fields("birthdate birthday dateofbirth"),
		endings:  strings.Fields("birth born"),
		temporal: true,
	},
}

var (
	// asides, after a telling word, make a column a key or a fact about the thing: phone_number_type_id, password_length.
	asides = strings.Fields(`id key fk pk sk uuid guid type kind category status count flag method frequency format length
		policy currency brand model country verified required enabled`)
	// fillers add nothing to the end of a name.
	fillers = strings.Fields("number value amount rate hash")
)

// sensitiveKind says why a column should share only its schema, or is empty.
func sensitiveKind(table string, column *catalog.Column) string {
	if column.Type == catalog.Boolean {
		return ""
	}
	words := wordsOf(column.Name)
	if len(words) == 1 && slices.Contains(fillers, words[0]) {
		words = append(wordsOf(names.TableStem(table)), words[0]) // salaries.amount
	}
	for i := range kinds {
		if k := &kinds[i]; (k.temporal || !column.Type.Temporal()) && k.names(words) {
			return "its name suggests " + k.label
		}
	}
	if column.CardNumbers {
		return "its values look like " + cardNumbers
	}
	for _, shape := range column.Shapes {
		if label, found := sensitiveShapes[shape.Label]; found {
			return "its values look like " + label
		}
	}
	for i := range kinds {
		if kinds[i].fits(column.Patterns) {
			return "its values look like " + kinds[i].label
		}
	}
	return ""
}

func wordsOf(name string) []string {
	return slices.DeleteFunc(names.Tokens(name), func(word string) bool { return word[0] >= '0' && word[0] <= '9' })
}

// maxPhraseWords is the most words that a phrase is made of.
const maxPhraseWords = 3

func (k *kind) names(words []string) bool {
	for end := len(words); end > 0; end-- {
		last := !slices.ContainsFunc(words[end:], func(word string) bool { return !slices.Contains(fillers, word) })
		for start := max(0, end-maxPhraseWords); start < end; start++ {
			phrase := strings.Join(words[start:end], "")
			if slices.Contains(k.phrases, phrase) || slices.Contains(k.stems, phrase) || last && slices.Contains(k.endings, phrase) {
				return true
			}
		}
		if k.within(words[end-1]) {
			return true
		}
		if slices.Contains(asides, words[end-1]) {
			break
		}
	}
	return false
}

// within looks into a name that is written as one word, such as basesalary.
func (k *kind) within(word string) bool {
	return slices.ContainsFunc(k.stems, func(stem string) bool {
		_, rest, found := strings.Cut(word, stem)
		return found && !slices.ContainsFunc(asides, func(aside string) bool { return strings.HasSuffix(rest, aside) })
	})
}

func (k *kind) fits(patterns []catalog.Fraction) bool {
	percent := 0
	for _, pattern := range patterns {
		if k.forms != nil && k.forms.MatchString(pattern.Label) {
			percent += int(pattern.Percent)
		}
	}
	return percent >= minSensitivePercent
}
