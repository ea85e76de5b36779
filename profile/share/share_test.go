package share_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/share"
)

func federated(level config.Share, rules ...config.ColumnRule) *share.Policy {
	return share.FederatedPolicy(&config.Config{Sources: []config.Source{{Name: "hr", Contact: "desk", Share: level, Columns: rules}}})
}

func rule(match string, level config.Share) config.ColumnRule {
	return config.ColumnRule{Match: match, Share: level}
}

func id(table string) catalog.TableID { return catalog.TableID{Site: "a", Source: "hr", Table: table} }

func table(name string, columns ...string) *catalog.Table {
	t := &catalog.Table{ID: id(name), Rows: 50, Comment: "about"}
	for _, column := range columns {
		t.Columns = append(t.Columns, catalog.Column{
			Name: column, Type: catalog.Integer, Comment: "about", Values: 50, Distinct: 50, Content: 7, MeanLength: 2,
			Sample: []uint64{1}, Quantiles: []float64{1, 50}, Patterns: []catalog.Fraction{{Label: "99", Percent: 100}},
		})
	}
	return t
}

func TestSensitiveNames(t *testing.T) {
	for want, columns := range map[config.Share]string{
		config.ShareSchema: `ssn NationalIDNumber national_id tax_id passport_no credit_card CreditCardNumber card_no cvv phone
			phone2 HomePhone phonenumber customer_tel mobile fax password PasswordHash passwordsalt api_key client_secret
			salary basesalary annual_salary_usd hourly_wage net_pay dob date_of_birth BirthDate birth_year id_card`,
		config.ShareSignatures: `id payment_id credit_card_id CreditCardID creditcardid phone_number_type_id phonenumbertypeid
			phone_id salary_id password_policy card_type payment pay_frequency birth_place headphones mobile_app secretary
			amount number business_entity_id spin`,
	} {
		for _, d := range federated("").Decide(table("t", strings.Fields(columns)...)) {
			if d.Level != want {
				t.Errorf("%s: %s (%s), want %s", d.Column, d.Level, d.Reason, want)
			}
		}
	}
	if d := federated("").Decide(table("salaries.csv", "amount"))[0]; d.Level != config.ShareSchema {
		t.Errorf("salaries.amount: %+v", d)
	}
}

func TestSensitivePatterns(t *testing.T) {
	for label, sensitive := range map[string]bool{
		"999-99-9999": true, "9999-9999-9999-9999": true, "(999) 999-9999": true, "+99 99 999 99 99": true, "999.999.9999": true,
		"9999-99-99": false, "99999-9999": false, "999.999.999.999": false, "AAA-999": false, "999999999": false,
	} {
		private := table("t", "x")
		private.Columns[0].Patterns[0].Label = label
		if d := federated("").Decide(private)[0]; (d.Level == config.ShareSchema) != sensitive {
			t.Errorf("%s: %+v", label, d)
		}
	}
}

func TestOnlyAColumnRuleLiftsTheDefault(t *testing.T) {
	for match, want := range map[string]config.Share{
		"other": config.ShareSchema, "t": config.ShareSchema, "*:*": config.ShareSchema,
		"t:salary": config.ShareSignatures, "*:sal*": config.ShareSignatures,
	} {
		policy := federated(config.ShareSignatures, rule(match, config.ShareSignatures))
		if d := policy.Decide(table("t", "salary"))[0]; d.Level != want {
			t.Errorf("%s: %+v", match, d)
		}
	}
}

func TestALoneSiteKeepsItsProfiles(t *testing.T) {
	private := table("t", "salary", "ann@example.org")
	private.Columns[0].Distinct = 1
	shared, _ := share.NewPolicy(&config.Config{Sources: []config.Source{{Name: "hr"}}}).Table(private)
	if !reflect.DeepEqual(shared, private) {
		t.Errorf("got %+v", shared)
	}
}

func TestFewValuesShareNoRange(t *testing.T) {
	private := table("t", "few", "enough")
	private.Columns[0].Distinct, private.Columns[1].Distinct = share.MinDescribed-1, share.MinDescribed
	shared, _ := federated("").Table(private)
	if few := shared.Columns[0]; few.Quantiles != nil || few.Patterns != nil || few.MeanLength != 0 || few.Sample == nil {
		t.Errorf("got %+v", few)
	}
	if !reflect.DeepEqual(shared.Columns[1], private.Columns[1]) {
		t.Errorf("got %+v", shared.Columns[1])
	}
}

func TestSchemaIsNamesAndTypes(t *testing.T) {
	private := table("t", "x")
	private.PrimaryKey = []string{"x"}
	shared, _ := federated(config.ShareSchema).Table(private)
	want := &catalog.Table{ID: id("t"), Columns: []catalog.Column{{Name: "x", Type: catalog.Integer, Withheld: true}}}
	if !reflect.DeepEqual(shared, want) {
		t.Errorf("got %+v", shared)
	}
}

func TestNoneLeavesNoTraceInKeys(t *testing.T) {
	private := table("t", "x", "hidden")
	private.PrimaryKey = []string{"x", "hidden"}
	key := func(column, parent string, parentColumns ...string) catalog.ForeignKey {
		return catalog.ForeignKey{Columns: []string{column}, Parent: parent, ParentColumns: parentColumns}
	}
	private.ForeignKeys = []catalog.ForeignKey{
		key("x", "p", "id"), key("hidden", "p", "id"), key("x", "p", "hidden"), key("x", "hidden_table", "id"), key("x", "hidden_table"),
	}
	shared, _ := federated("", rule("*:hidden", config.ShareNone), rule("hidden_table", config.ShareNone)).Table(private)
	if strings.Contains(fmt.Sprint(shared), "hidden") || shared.PrimaryKey != nil || !reflect.DeepEqual(shared.ForeignKeys, private.ForeignKeys[:1]) {
		t.Errorf("got %+v", shared)
	}
}

func TestNamesThatMayBeData(t *testing.T) {
	doubtful, misread := table("t", "Ann", "Bob"), table("t", "Ann", "ann@example.org")
	doubtful.DoubtfulNames = true
	misread.Columns[1].Patterns[0].Label = "AAAA@AAA.AA"
	policy := federated("", rule("t:bob", config.ShareSchema), rule("t:*@*", config.ShareSchema), rule("t:gone", config.ShareNone))
	for want, private := range map[string]*catalog.Table{
		"column_1 Bob":      doubtful,
		"column_1 column_2": misread,
		"column_1_2 column_1 column_3 sales_2024": table("t", "gone", "ann@example.org", "column_1", "555-010-2233", "sales_2024"),
	} {
		shared, _ := policy.Table(private)
		var names []string
		for _, column := range shared.Columns {
			names = append(names, column.Name)
		}
		if got := strings.Join(names, " "); got != want || shared.DoubtfulNames {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOutline(t *testing.T) {
	var private []catalog.Problem
	for _, name := range []string{"hidden", "hidden_folder", "hidden_unread", "part", "stale"} {
		private = append(private, catalog.Problem{TableID: id(name), Message: "open /home/hidden"})
	}
	policy := federated("", rule("hidden_unread", config.ShareNone), rule("hidden_folder/*", config.ShareNone))
	tables := map[catalog.TableID]share.Known{id("hidden"): {}, id("part"): {Extent: share.Part}, id("stale"): {Extent: share.Part, Stale: true}}
	sources, problems := policy.Outline(tables, private)
	if len(sources) != 1 || len(problems) != 2 || problems[0].Table != "" || problems[1].Table != "stale" || strings.Contains(fmt.Sprintf("%#v", problems), "hidden") {
		t.Errorf("got %v, %v", sources, problems)
	}
	if sources, problems := policy.Outline(map[catalog.TableID]share.Known{id("hidden"): {}}, private); sources != nil || problems != nil {
		t.Errorf("a source of hidden tables shows %v, %v", sources, problems)
	}
	if sources, problems := federated(config.ShareNone).Outline(nil, []catalog.Problem{{TableID: id("")}}); sources != nil || problems != nil {
		t.Errorf("a hidden source shows %v, %v", sources, problems)
	}
}

func TestGuessable(t *testing.T) {
	for want, column := range map[string]catalog.Column{
		"small:":         {Type: catalog.Text, Distinct: 3, MeanLength: 30},
		"all its hashes": {Type: catalog.Text, Distinct: 30, MeanLength: 30, Sample: make([]uint64, 30)},
		"dates":          {Type: catalog.Date, Distinct: 900},
		"small integers": {Type: catalog.Integer, Distinct: 900, Quantiles: []float64{1, 900}},
		"low entropy":    {Type: catalog.Text, Distinct: 900, MeanLength: 11, Patterns: []catalog.Fraction{{Label: "AA-9999-999"}}},
	} {
		if got := share.Guessable(&column); !slices.ContainsFunc(got, func(why string) bool { return strings.HasPrefix(why, want) }) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := share.Guessable(&catalog.Column{Type: catalog.Text, Distinct: 900, MeanLength: 36}); got != nil {
		t.Errorf("long random text: %q", got)
	}
}
