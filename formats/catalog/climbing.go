package catalog

// ClimbingRules say what it takes to change floors.
type ClimbingRules struct {
	Climbing Climbing `json:"climbing" doc:"The costs of stairs and lifts, each as the level walk that takes as long."`
}

// Climbing holds the costs of stairs and lifts.
type Climbing struct {
	FlightCM      int `json:"flight_cm" min:"100" max:"5000" doc:"The cost of the stairs from one floor to the next; never less than their length."`
	LiftWaitCM    int `json:"lift_wait_cm" min:"0" max:"20000" doc:"The cost of waiting for a lift."`
	LiftFloorCM   int `json:"lift_floor_cm" min:"1" max:"2000" doc:"The cost of riding a lift past one floor."`
	LiftFromFloor int `json:"lift_from_floor" min:"1" max:"200" doc:"The lowest floor for which people take a lift, if there is one; 0 is the ground floor."`
}
