package hours

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"citygen/internal/testkit"
)

const day = 24 * time.Hour

// describe lists each day's open stretches, as in "0-2,18-24|||||9.30-12|".
func describe(w Week) string {
	clock := func(at time.Duration) string {
		return strings.TrimSuffix(fmt.Sprintf("%d.%02d", int(at.Hours()), int(at.Minutes())%60), ".00")
	}
	var days []string
	for midnight := time.Duration(0); midnight < 7*day; midnight += day {
		var spans []string
		for at := time.Duration(0); at < day; at += Step {
			if from := at; w.Open(midnight + at) {
				for at < day && w.Open(midnight+at) {
					at += Step
				}
				spans = append(spans, clock(from)+"-"+clock(at))
			}
		}
		days = append(days, strings.Join(spans, ","))
	}
	return strings.Join(days, "|")
}

func daily(spans string) string { return strings.Repeat(spans+"|", 6) + spans }

func TestRealSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"24/7":                                      daily("0-24"),
		"closed":                                    daily(""),
		"09:00 - 19:00":                             daily("9-19"),
		"08:00 a 19:30":                             daily("8-19.30"),
		"9am–5:30 PM":                               daily("9-17.30"),
		"sunrise-sunset":                            daily("6-20"),
		"Mo 08:00-12:00, 13:30-17:00":               "8-12,13.30-17||||||",
		"Mo 08:30-11:30 / 13.30-17.00":              "8.30-11.30,13.30-17||||||",
		"Mo 09:00-1300 & 14:00-18:00":               "9-13,14-18||||||",
		"Mo-Sa 6-22; Su 7-21":                       "6-22|6-22|6-22|6-22|6-22|6-22|7-21",
		"Mo-We 7:45-16:00; We 7:45-18:00":           "7.45-16|7.45-16|7.45-18||||",
		"Mo,Tu 08:00-12:00, Tu 14:00-18:00":         "8-12|8-12,14-18|||||",
		"Sa-Mo 20:00-02:00":                         "0-2,20-24|0-2||||20-24|0-2,20-24",
		"Mo 20:00-02:00; Tu off":                    "20-24|0-2|||||",
		"Mo 22:00-26:00":                            "22-24|0-2|||||",
		"10:00-18:00; Tu,PH off; Dec 25 off":        "10-18||10-18|10-18|10-18|10-18|10-18",
		"Mo 8-18; Mo 12:00-13:00 off":               "8-12,13-18||||||",
		"Mo 8-12; PH 10:00-23:00; Su[1] 8-9":        "8-12||||||",
		"Di-Do 11:00-14:00 | 17:00-23:00":           "|11-14,17-23|11-14,17-23|11-14,17-23|||",
		"We 13:00-18:00 Sa12:00-18:00":              "||13-18|||12-18|",
		"Fr 15:00+; Sa 14:00-, Su 7:30-18:45+":      "||||15-20|14-19|7.30-18.45",
		`Mo 8-9 open "Lunch; 1" || "by call"`:       "8-9||||||",
		"Nov-Apr 9:30-17:00; May-Oct 9:30-18:30":    daily("9.30-18.30"),
		"10:00-18:00; Oct 17-Mar 25 off":            daily("10-18"),
		"10:00-18:00; 2024 May 16 off":              daily("10-18"),
		"Dec-Mar: Sa 10:00-14:00":                   "|||||10-14|",
		"Mo 9-19; Jan 01,easter -2 days,Dec 25 off": "9-19||||||",
	} {
		if week, err := Parse(text); err != nil || describe(week) != want {
			t.Errorf("%q gave %s, %v; want %s", text, describe(week), err, want)
		}
	}
}

func TestUnreadableHoursAreRefused(t *testing.T) {
	for _, text := range []string{"", "fixme", "Apr-Oct", `"by appointment"`, "PH off", "Su 8", "Mo 25:00-26:00", "Mo 8:75-9", "-", "+", strings.Repeat("8-9,", TextMax)} {
		if week, err := Parse(text); err == nil {
			t.Errorf("%.20q gave %s", text, describe(week))
		}
	}
}

func TestNearlyAllCollectedSpellingsAreRead(t *testing.T) {
	text, err := os.ReadFile(testkit.RealMap(t, "tag-values.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(text), "## opening_hours")
	section, _, _ = strings.Cut(section, "\n## ")
	rows, refused := regexp.MustCompile("(?m)^\\| `` (.*) `` \\|").FindAllStringSubmatch(section, -1), 0
	for _, row := range rows {
		if _, err := Parse(strings.NewReplacer(`\|`, "|", `\n`, "\n").Replace(row[1])); err != nil {
			refused++
			t.Log(err)
		}
	}
	if len(rows) == 0 || refused > len(rows)/10 {
		t.Errorf("%d of %d were refused", refused, len(rows))
	}
}

func TestNextChangeAgreesWithStepping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var week Week
		shut := rapid.Bool().Draw(t, "shut")
		marked := rapid.SliceOfN(rapid.IntRange(0, weekSteps-1), 0, 3).Draw(t, "marked")
		for step := range weekSteps {
			if !shut {
				week.set(step)
			}
		}
		for _, step := range marked {
			week[step/64] ^= 1 << (step % 64)
		}
		at := time.Duration(rapid.Int64Range(0, int64(30*day)).Draw(t, "at"))
		want := at.Truncate(Step)
		for want < at+8*day && week.Open(want) == week.Open(at) {
			want += Step
		}
		if got, changes := week.NextChange(at); changes != (want < at+8*day) || changes && got != want {
			t.Fatalf("got %v, %v; want %v", got, changes, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("Apr 1-Oct 31: Mo-Fr,PH 8:00-12:00, 1pm-48:00+; Su off")
	f.Fuzz(func(t *testing.T, text string) {
		if week, err := Parse(text); err != nil && week != (Week{}) {
			t.Fatal("hours came with an error")
		}
	})
}
