package share_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/filetype"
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
	private.PrimaryKey, private.UniqueKeys = []string{"x"}, [][]string{{"x"}}
	shared, _ := federated(config.ShareSchema).Table(private)
	want := &catalog.Table{ID: id("t"), Columns: []catalog.Column{{Name: "x", Type: catalog.Integer, Withheld: true}}}
	if !reflect.DeepEqual(shared, want) {
		t.Errorf("got %+v", shared)
	}
}

func TestNoneLeavesNoTraceInKeys(t *testing.T) {
	private := table("t", "x", "hidden")
	private.PrimaryKey = []string{"x", "hidden"}
	private.UniqueKeys = [][]string{{"x"}, {"hidden"}, {"hidden", "x"}}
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
	if !reflect.DeepEqual(shared.UniqueKeys, [][]string{{"x"}}) {
		t.Errorf("the unique keys are %v", shared.UniqueKeys)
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

func TestSensitiveNamesOfOtherKindsAndLanguages(t *testing.T) {
	for want, columns := range map[config.Share]string{
		config.ShareSchema: `diagnosis diagnoses primary_diagnosis_code icd10 blood_type hiv_status allergies medication medical_history
			disability religion religious_affiliation ethnicity ethnic_group race race_code
			Gehalt Bruttogehalt Jahresgehalt Gehälter Stundenlohn Löhne Vergütung Verguetung Geburtsdatum geb_datum Telefon Telefonnummer
			Handynummer Passwort Kennwort Sozialversicherungsnummer Steuer_ID Steuernummer SV_Nr Personalausweisnummer Kontonummer
			Kreditkartennummer Diagnose Hauptdiagnose Krankheit Konfession Religionszugehörigkeit ethnische_Herkunft
			salaire salaire_brut rémunération date_de_naissance dateNaissance téléphone tél mot_de_passe numéro_de_sécurité_sociale
			numero_secu passeport numéro_de_carte maladie diagnostic origine_ethnique groupe_sanguin
			salario sueldo nómina fecha_de_nacimiento teléfono móvil contraseña contrasena NIF número_seguridad_social pasaporte
			tarjeta_de_crédito cuenta_bancaria diagnóstico enfermedad religión etnia raza
			salário remuneração data_de_nascimento dt_nascimento telefone telemóvel celular senha palavra_passe passaporte
			cartão_de_crédito doença religião raça saúde`,
		config.ShareSignatures: `diagnosis_id religion_id race_id race_name raceId health_check_url trace embrace faithful diagnostics_url
			Alkoholgehalt Fettgehalt Belohnung Gehalt_ID Geburtsort Telefontyp Kundennummer Betrag Datum Passagier Kontostand Artikelnummer
			lieu_de_naissance type_salaire montant prix numero_commande date_commande carte
			id_salario tipo_telefono lugar_de_nacimiento pago fecha nombre clave cuenta precio
			valor data_pedido endereço cidade desenho resenha`,
	} {
		for _, d := range federated("").Decide(table("t", strings.Fields(columns)...)) {
			if d.Level != want {
				t.Errorf("%s: %s (%s), want %s", d.Column, d.Level, d.Reason, want)
			}
		}
	}
}

func TestEveryEndingIsGuarded(t *testing.T) {
	tables := []string{"salaries.xlsx#Sheet1", "a.zip#dir/salaries.xml", "a.zip#book.xlsm#Salaries", "salaries/2024.csv", "salaries.backup.csv", "hr.salaries", "Gehälter.csv"}
	for _, ending := range filetype.Endings() {
		for _, packing := range append(filetype.Endings(filetype.Gzip, filetype.Zstd, filetype.Bzip2), "") {
			tables = append(tables, "salaries"+ending+packing, strings.ToUpper("income"+ending+packing))
		}
	}
	for _, name := range tables {
		for _, d := range federated("").Decide(table(name, "amount", "Betrag")) {
			if d.Level != config.ShareSchema {
				t.Errorf("%s: %+v", name, d)
			}
		}
	}
	workbook := share.FederatedPolicy(&config.Config{Sources: []config.Source{{Name: "hr", Path: "/srv/salaries.xlsx"}}})
	if d := workbook.Decide(table("Sheet1", "amount"))[0]; d.Level != config.ShareSchema {
		t.Errorf("a workbook that is a source: %+v", d)
	}
}

func TestWhatARuleCovers(t *testing.T) {
	const both, withholds, neither = "withholds and opens", "only withholds", "does nothing"
	for _, c := range []struct{ match, table, column, want string }{
		{"pay*", "Payroll", "x", both}, {"payroll:*id", "payroll", "staff_ID", both}, {"a:b:c", "a:b", "c", both}, {"a:b:c", "a", "b:c", both},
		{"payroll:name", "payroll.csv.gz", "name", both}, {"payroll:name", "public.payroll", "name", both}, {"book#Pay", "book.xlsx#Pay", "x", both},
		{"hr/payroll", "payroll.csv", "x", both}, {"a/hr/payroll.csv:x", "payroll.csv", "x", both},
		{"payroll", "old/payroll.csv", "x", withholds}, {"payroll", "board.payroll", "x", withholds}, {"payroll", "a.zip#payroll.xml", "x", withholds},
		{"payroll.csv", "payroll.csv.gz", "x", withholds}, {"book.xlsx", "book.xlsx#Pay", "x", withholds}, {"pay*", "public.payroll", "x", withholds},
		{"*:note", "t", "note.text", withholds}, {"*:note", "t", "visit.note", withholds}, {"*:note", "t", "a.note[0].b", withholds},
		{"*:a.b", "t", `"a.b"`, withholds}, {"*:note", "t", "@note", withholds},
		{"*:note", "t", "notes", neither}, {"roll", "payroll.csv", "x", neither}, {"c*", "payroll.csv", "x", neither}, {"h*", "payroll.csv", "x", neither},
		{"public", "public.payroll", "x", neither}, {"pay", "orders", "pay", neither},
	} {
		private := table(c.table, c.column)
		closing, opening := federated("", rule(c.match, config.ShareNone)), federated(config.ShareNone, rule(c.match, config.ShareSignatures))
		closes, opens := closing.Decide(private)[0].Level == config.ShareNone, opening.Decide(private)[0].Level == config.ShareSignatures
		if closes != (c.want != neither) || opens != (c.want == both) {
			t.Errorf("%+v: withholds %v, opens %v", c, closes, opens)
		}
		if (closing.MatchedRules(private) != nil) != closes || (opening.MatchedRules(private) != nil) != opens {
			t.Errorf("%+v: what counts as matched differs from what has an effect", c)
		}
	}
}

func TestAShortNameOpensAWithheldColumnOnlyByName(t *testing.T) {
	for match, want := range map[string]config.Share{"payroll": config.ShareNone, "payroll:n*": config.ShareNone, "payroll:note": config.ShareSignatures} {
		policy := federated("", rule("*:note", config.ShareNone), rule(match, config.ShareSignatures))
		if d := policy.Decide(table("payroll.csv", "note"))[0]; d.Level != want {
			t.Errorf("%s: %+v", match, d)
		}
	}
}

func TestAnUntracedProfileIsHeldBackWhereCellsMayHaveMoved(t *testing.T) {
	for _, c := range []struct {
		policy  *share.Policy
		columns string
		want    config.Share
	}{
		{federated(""), "city id", config.ShareSignatures}, {federated(""), "city salary", config.ShareSchema},
		{federated(""), "attrs.value", config.ShareSchema}, {federated("", rule("child", config.ShareNone)), "city", config.ShareSchema},
	} {
		private := table("t", strings.Fields(c.columns)...)
		private.Untraced = true
		if d := c.policy.Decide(private)[0]; d.Level != c.want {
			t.Errorf("%s: %+v", c.columns, d)
		}
	}
}

func TestATableTakesTheLevelsOfItsPartitions(t *testing.T) {
	private := table("public.staff", "id", "note")
	private.Partitions = []string{"public.staff_board", "public.staff_rest"}
	for want, own := range map[string]config.Source{
		"none none":             {Columns: []config.ColumnRule{rule("staff_board", config.ShareNone)}},
		"signatures schema":     {Columns: []config.ColumnRule{rule("staff_board:note", config.ShareSchema)}},
		"signatures signatures": {Share: config.ShareNone, Columns: []config.ColumnRule{rule("staff", config.ShareSignatures)}},
		"none none ":            {Exclude: []string{"*_board"}},
	} {
		own.Name = "hr"
		d := share.NewPolicy(&config.Config{Sources: []config.Source{own}}).Decide(private)
		if got := fmt.Sprint(d[0].Level, " ", d[1].Level); got != strings.TrimSpace(want) {
			t.Errorf("%+v: got %s", own, got)
		}
	}
}

func TestAViewOfEarlierDataIsNotLifted(t *testing.T) {
	origin := table("t", "ref")
	view := share.Lineage{Name: "v", Tables: []catalog.TableID{origin.ID}, Columns: []share.ColumnLineage{{Name: "ref", Origins: []catalog.ColumnID{{TableID: origin.ID, Column: "ref"}}}}}
	for outdated, want := range map[bool]config.Share{false: config.ShareSignatures, true: config.ShareSchema} {
		view.Outdated = outdated
		policy := federated("").WithViews([]share.Lineage{view}, func(catalog.TableID) *catalog.Table { return origin })
		if d := policy.Decide(view.Outline(catalog.TableID{Source: share.ViewSource, Table: "v"}))[0]; d.Level != want {
			t.Errorf("outdated %v: %+v", outdated, d)
		}
	}
}

func TestAFormLeavesOnlyAsItsColumnDoes(t *testing.T) {
	private := table("t", "ref")
	plain, hidden := private.Columns[0], private.Columns[0]
	plain.Name, hidden.Name, hidden.Patterns = "", "", []catalog.Fraction{{Label: "999-99-9999", Percent: 100}}
	private.Columns[0].Forms = []catalog.Reduced{{Form: "drop 2, integer", Column: plain}, {Form: "drop 3", Column: hidden}}
	for policy, want := range map[*share.Policy]int{
		federated(config.ShareSchema): 0, federated(""): 1, federated("", rule("t:ref", config.ShareSignatures)): 2,
	} {
		shared, decisions := policy.Table(private)
		if got := shared.Columns[0].Forms; len(got) != want || (decisions[0].Under("drop 3").Level == config.ShareSignatures) != (want == 2) {
			t.Errorf("got %+v, want %d forms", got, want)
		}
	}
}
