package catalog

import "fmt"

// TransitRules say which public transport a city gets, and how it runs.
type TransitRules struct {
	TransitKinds Registry[TransitKind] `json:"transit_kinds" labelled:"true" doc:"The kinds of public transport."`
	Transit      Transit               `json:"transit" doc:"Where lines are generated, and how far passengers walk."`
}

// TransitKind is a kind of line with its vehicle.
type TransitKind struct {
	Tags    []TagMatch `json:"tags" doc:"The route relations of this kind; on water, also ways that are in none."`
	RunsOn  string     `json:"runs_on" enum:"road,rails,water" doc:"What it travels on."`
	Service Service    `json:"service" scope:"run" doc:"Its timetable and its vehicle."`
}

// Service is how the lines of one kind run.
type Service struct {
	HeadwayS int    `json:"headway_s" min:"30" max:"7200" doc:"The time between one run and the next."`
	FromMin  int    `json:"from_min" min:"0" max:"1439" doc:"The minute of the day at which runs begin to set off."`
	UntilMin int    `json:"until_min" min:"1" max:"1440" doc:"The minute of the day at which they cease to."`
	SpeedKMH int    `json:"speed_kmh" min:"3" max:"200" doc:"The mean speed between stops."`
	DwellS   int    `json:"dwell_s" min:"1" max:"1800" doc:"The time spent at each stop."`
	Capacity int    `json:"capacity" min:"1" max:"5000" doc:"The most passengers in one vehicle."`
	LengthCM int    `json:"length_cm" min:"100" max:"30000" doc:"The length of the vehicle."`
	WidthCM  int    `json:"width_cm" min:"50" max:"5000" doc:"The width of the vehicle."`
	Colour   Colour `json:"colour" doc:"The colour of the vehicle, and of a line that has none mapped."`
}

// Validate requires some hours of service.
func (s Service) Validate() error {
	if s.UntilMin <= s.FromMin {
		return fmt.Errorf("until_min is %d, which is not after from_min, %d; write 1440 for midnight", s.UntilMin, s.FromMin)
	}
	return nil
}

// Transit holds what all kinds of line have in common.
type Transit struct {
	WalkMaxM   int `json:"walk_max_m" scope:"run" min:"100" max:"2000" doc:"The longest walk to the first stop or from the last."`
	ChangeMaxM int `json:"change_max_m" min:"0" max:"1000" doc:"The longest walk from one line to another."`

	Terminals []TagMatch `json:"terminals" doc:"The nodes at which a ferry calls, besides where its way ends on land."`

	GeneratedKind string   `json:"generated_kind" ref:"transit_kinds" doc:"The kind of generated lines."`
	NumberPrefix  string   `json:"number_prefix" doc:"What comes before the number of a generated line."`
	StopObject    string   `json:"stop_object" ref:"objects" doc:"The street object at which generated lines call."`
	Roads         []string `json:"roads" ref:"road_classes" doc:"The roads on which new stops are put, if one is near."`
	CoverM        int      `json:"cover_m" min:"200" max:"2000" doc:"A home is served if a line calls within this straight distance."`
	HomesMin      int      `json:"homes_min" min:"1" max:"1000000000" doc:"The fewest unserved homes round one stop for which a line is generated."`
	StopGapM      int      `json:"stop_gap_m" min:"100" max:"5000" doc:"The distance after which a generated line gets a new stop among homes."`
	CentreMaxM    int      `json:"centre_max_m" min:"0" max:"100000" doc:"A generated line that starts further than this from the centre ends at another line."`
}
