package share

import (
	"regexp"
	"strings"
)

// What a sensitive column may hold.
const (
	nationalIDs  = "national ids"
	cardNumbers  = "card numbers"
	bankAccounts = "bank accounts"
	phoneNumbers = "phone numbers"
	secrets      = "passwords or secrets"
	pay          = "pay"
	birthDates   = "birth dates"
	health       = "health data"
	religion     = "religion"
	ethnicity    = "ethnicity"
)

// forms match the patterns of telling values.
var forms = []struct {
	label   string
	pattern *regexp.Regexp
}{
	{nationalIDs, regexp.MustCompile(`^(999[- ]99[- ]9999|AA ?99 ?99 ?99 ?A|999\.999\.999-99|999\.9999\.9999\.99|(99)?999999-9999|9999 9999 9999)$`)},
	{cardNumbers, regexp.MustCompile(`^(9999([- ]9999){3}|9999[- ]9{6}[- ]9{4,5})$`)},
	{phoneNumbers, regexp.MustCompile(`^(\+9([ ().-]{0,2}9){7,14}|(9{1,2}[ .-])?(\(9{2,4}\) ?9{3,4}[ .-]?|999[ .-]999[ .-])9999)( ?A{1,3}\.? ?9+)?$`)},
}

const (
	keyWords        = "id key fk pk sk uuid guid count "
	englishAsides   = keyWords + "type kind category status flag method frequency format length policy currency brand model country verified required enabled "
	foreignKeyWords = keyWords + "identifiant identificador anzahl "
	foreignAsides   = foreignKeyWords + englishAsides + "typ tipo art kategorie categorie categoria estado statut wahrung waehrung devise moneda moeda lange laenge longueur "
	englishFillers  = "number value amount rate hash "
	foreignFillers  = englishFillers + "nummer numero n wert valeur valor betrag montant monto importe montante brut bruto brutto net neto netto liquido "
)

// The words of these lists are as names.Tokens gives them, without accents, and a phrase has its words joined.
var (
	english = grammar{asides: wordSet(englishAsides), fillers: wordSet(englishFillers)}
	// A person's blood type or HIV status is the sensitive thing itself, so only a key is left alone.
	englishTraits = grammar{asides: wordSet(keyWords), fillers: wordSet(englishFillers + "code type group category status")}
	// The foreign grammars serve German, French, Spanish and Portuguese.
	foreign       = grammar{asides: wordSet(foreignAsides), fillers: wordSet(foreignFillers), links: links, headFirst: true}
	foreignTraits = grammar{asides: wordSet(foreignKeyWords), fillers: wordSet(foreignFillers), links: links, headFirst: true}
	links         = wordSet("de d du des del da do dos das la l el en")
)

var kinds = []kind{
	{
		label: nationalIDs, grammar: english,
		phrases: wordSet(`ssn nino aadhaar aadhar cpf bsn pesel nationalid nationalidentity nationalidentification
			nationalnumber nationalinsurance socialinsurance taxid taxnumber taxpayerid taxpayernumber passportid personalid
			personalnumber citizenid governmentid idcard identitycard identitynumber nhsnumber driverlicense driverlicence
			drivinglicence drivinglicense`),
		stems:   strings.Fields("socialsecurity passport nationalid"),
		endings: wordSet("tin itin dni"),
	},
	{
		label: cardNumbers, grammar: english,
		phrases: wordSet("ccnumber ccnum ccn cardnum cardno cvv cvc iban"),
		stems:   strings.Fields("cardnumber"),
		endings: wordSet("creditcard debitcard paymentcard cardpan bankaccount"),
	},
	{
		label: phoneNumbers, grammar: english,
		phrases: wordSet("phone fax msisdn mobilenumber cellnumber contactnumber"),
		stems:   strings.Fields("phonenum phoneno cellphone homephone workphone mobilephone dayphone officephone contactphone businessphone"),
		endings: wordSet("mobile"),
	},
	{
		label: secrets, grammar: english,
		phrases: wordSet(`pwd secret secretkey credential apikey apitoken accesskey accesstoken authtoken refreshtoken
			sessiontoken resettoken bearertoken privatekey encryptionkey passcode passhash securityanswer`),
		stems:   strings.Fields("password passwd passphrase"),
		endings: wordSet("pin salt"),
	},
	{
		label: pay, grammar: english,
		phrases: wordSet("wage compensation remuneration bonus payrate hourlyrate basepay grosspay netpay payamount annualincome"),
		stems:   strings.Fields("salary"),
		endings: wordSet("pay income earning payroll payslip"),
	},
	{
		label: birthDates, grammar: english,
		phrases: wordSet("birthyear yearofbirth datebirth bornon bornat bday"),
		stems:   strings.Fields("birthdate birthday dateofbirth"),
		endings: wordSet("birth born"),
	},
	{
		label: health, grammar: englishTraits,
		phrases: wordSet(`icd hiv bmi disease illness sickness symptom allergy medication prescription disability pregnancy pregnant
			comorbidity vaccination causeofdeath bloodpressure mentalhealth medicalnote clinicalnote healthnote healthissue healthproblem
			healthrecord healthdata healthinsurancenumber chroniccondition mrn`),
		stems:   strings.Fields("diagnosis bloodtype bloodgroup medicalhistory medicalcondition medicalrecord healthcondition healthstatus"),
		endings: wordSet("health"),
	},
	{label: religion, grammar: englishTraits, phrases: wordSet("religious creed"), stems: strings.Fields("religion"), endings: wordSet("faith")},
	{label: ethnicity, grammar: englishTraits, phrases: wordSet("racial caste skincolor skincolour"), stems: strings.Fields("ethnic"), endings: wordSet("race")},

	{
		label: nationalIDs, grammar: foreign,
		phrases: wordSet(`steuerid steueridnr steuernumber steuernr svnumber svnr svnummer rvnummer ahvnumber ahvnummer passnumber passnummer passnr
			nir nss numberfiscal numerofiscal numbersecu numerosecu securitesociale carteidentite pieceidentite cni permisconduire
			dni nif curp cuil cedula seguridadsocial segurosocial documentoidentidad documentidentidad identificacionfiscal licenciaconducir
			permisoconducir niss cnh segurancasocial cartaocidadao bilheteidentidade carteiraidentidade cartaconducao registrogeral contribuinte`),
		stems: strings.Fields(`versicherungsnummer versicherungsnr versichertennummer sozialversicherung steuernummer steueridentifikation
			ausweis reisepass fuhrerschein fuehrerschein passeport pasaporte passaporte`),
		endings: wordSet("nie rg rut"),
	},
	{
		label: cardNumbers, grammar: foreign,
		phrases: wordSet(`kartennumber numerocarte numbercarte numerotarjeta numbertarjeta numerocartao numbercartao cartebancaire cartecredit
			tarjetacredito tarjetadebito cartaocredito cartaodebito`),
		stems:   strings.Fields("kartennummer kartennr kreditkartennummer"),
		endings: wordSet("kreditkarte"),
	},
	{
		label: bankAccounts, grammar: foreign,
		phrases: wordSet("kontonumber comptebancaire numerocompte cuentabancaria numerocuenta contabancaria numeroconta contacorrente clabe nib"),
		stems:   strings.Fields("kontonummer kontonr bankkonto bankverbindung"),
		endings: wordSet("rib"),
	},
	{
		label: phoneNumbers, grammar: foreign,
		phrases: wordSet("phone telf tfno tlf telnr fone celular telemovel handy mobilnumber"),
		stems:   strings.Fields("telefon telefax rufnummer handynummer handynr mobilnummer mobilfunk faxnummer festnetz"),
		endings: wordSet("portable movil mobil"),
		unless:  strings.Fields("telefonat telefonisch telefonica telefonkosten"),
	},
	{
		label: secrets, grammar: foreign,
		phrases: wordSet("mdp motpasse codesecret cleapi clesecrete senha palavrapasse claveacceso clavesecreta claveapi chavesecreta chaveapi secreto segredo"),
		stems:   strings.Fields("passwort passwoerter kennwort kennwoerter geheimzahl geheimnis motdepasse contrasena contrasenia"),
	},
	{
		label: pay, grammar: foreign,
		phrases: wordSet("remuneracion remuneracione remuneracao remuneracoe retribucion ordenado bezuge bezuege verdienst"),
		stems:   strings.Fields("gehalt gehaelter lohn loehne besoldung vergutung verguetung einkommen salaire salario sueldo"),
		endings: wordSet("entgelt paie revenu nomina renda rendimento"),
		// Gehalt is also how much of a substance something holds.
		unless: strings.Fields(`alkoholgehalt fettgehalt zuckergehalt salzgehalt wassergehalt energiegehalt eiweissgehalt proteingehalt
			sauerstoffgehalt stoffgehalt feuchtegehalt feingehalt gehalten belohnung lohnt iserlohn`),
	},
	{
		label: birthDates, grammar: foreign,
		phrases: wordSet("gebdatum gebdat gebdate geboren datenaiss datenaissance anneenaissance fechanac fechanacimiento anonacimiento datanasc datenasc datanascimento datenascimento anonascimento cumpleano"),
		stems:   strings.Fields("geburtsdat geburtstag geburtsjahr datedenaissance fechadenacimiento datadenascimento"),
		endings: wordSet("geburt naissance nacimiento nascimento"),
		unless:  strings.Fields("lieu ville commune pay departement nom lugar ciudad pais provincia local cidade municipio"),
	},
	{
		label: health, grammar: foreignTraits,
		phrases: wordSet(`vih maladie pathologie handicap grossesse medicament groupesanguin enfermedad enfermedade patologia discapacidad embarazo
			medicamento medicacion sintoma symptome alergia gruposanguineo tiposanguineo tiposangre historialmedico historiaclinica doenca deficiencia
			gravidez medicacao prontuario`),
		stems:   strings.Fields("diagnose diagnostico krankheit erkrankung behinderung blutgruppe gesundheitszustand gesundheitsdaten medikament medikation allergie schwanger befund"),
		endings: wordSet("gesundheit sante salud saude diagnostic"),
	},
	{label: religion, grammar: foreignTraits, phrases: wordSet("religiao religioe religieuse religiosa confession glaube"), stems: strings.Fields("konfession glaubens kirchensteuer")},
	{label: ethnicity, grammar: foreignTraits, phrases: wordSet("etnia etnico etnica racacor"), stems: strings.Fields("ethnie ethnisch ethnique ethnizit hautfarbe"), endings: wordSet("rasse raza raca")},
}

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
