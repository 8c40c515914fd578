package catalog

import (
	"fmt"
	"time"
)

// LifeRules say how residents behave.
type LifeRules struct {
	People People          `json:"people" doc:"What residents are like."`
	Shifts Registry[Shift] `json:"shifts" doc:"The hours that workers keep."`
}

// People are the numbers that residents are drawn from.
type People struct {
	WalkSpeed          int `json:"walk_speed_cm_s" min:"50" max:"200" doc:"The mean walking speed."`
	WalkSpeedDeviation int `json:"walk_speed_deviation_cm_s" min:"0" max:"50" doc:"The standard deviation of walking speed."`
	EmployedPercent    int `json:"employed_percent" min:"0" max:"100" doc:"The share of residents who have a job."`
	CommuteSpread      int `json:"commute_spread_m" min:"0" max:"50000" doc:"A worker takes the vacancy nearest to a point drawn with this standard deviation around home."`
}

// Shift is one pattern of working hours.
type Shift struct {
	Weight  int       `json:"weight" min:"1" max:"1000" doc:"How common the shift is, relative to the others."`
	Start   TimeOfDay `json:"start" doc:"When work begins, on average."`
	Spread  int       `json:"spread_min" min:"0" max:"120" doc:"The standard deviation of the start among workers."`
	Minutes int       `json:"length_min" min:"30" max:"720" doc:"How long work lasts."`
	Days    []string  `json:"days" enum:"mo,tu,we,th,fr,sa,su" doc:"The days on which it begins."`
}

// Weekdays are the values of a list of days, from Monday.
var Weekdays = [7]string{"mo", "tu", "we", "th", "fr", "sa", "su"}

// TimeOfDay is minutes after midnight, written "07:30".
type TimeOfDay int

// MarshalText writes "07:30".
func (t TimeOfDay) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%02d:%02d", t/60, t%60), nil
}

// UnmarshalText reads "07:30" or "7:30".
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	parsed, err := time.Parse("15:04", string(text))
	if err != nil {
		return fmt.Errorf("%q is not a time from 00:00 to 23:59", text)
	}
	*t = TimeOfDay(parsed.Hour()*60 + parsed.Minute())
	return nil
}
