package roads

import (
	"slices"
	"strings"

	"citygen/pipeline/tagvalue"
)

// permission is how freely a mode may use a way.
type permission uint8

const (
	closed permission = iota
	private
	open
)

var permissions = map[string]permission{
	"no": closed, "use_sidepath": closed, "dismount": closed, "agricultural": closed, "forestry": closed, "emergency": closed, "military": closed, "psv": closed, "bus": closed,
	"private": private, "destination": private, "customers": private, "delivery": private, "residents": private, "permit": private,
	"yes": open, "designated": open, "permissive": open, "official": open, "public": open,
}

// permits reads the keys that govern a mode, from the most particular. The general keys
// can only narrow what the class allows: access=yes does not open a footway to cars.
func (w way) permits(mode string, keys ...string) permission {
	usual := closed
	if slices.Contains(w.class.Modes, mode) && (mode == "car" || mode == "bus" || w.tags.Find("motorroad") != "yes") {
		usual = open
	}
	for _, key := range keys {
		first, _, _ := strings.Cut(w.tags.Find(key), ";")
		if given, ok := permissions[first]; ok && (key == "access" || key == "vehicle") {
			return min(given, usual)
		} else if ok {
			return given
		}
	}
	return usual
}

// flow returns the directions open to vehicles in general.
func (w way) flow(roundabout bool) Direction {
	if roundabout || w.class.OneWay {
		return w.direction("oneway", Forward)
	}
	return w.direction("oneway", Both)
}

func (w way) direction(key string, otherwise Direction) Direction {
	switch text := w.tags.Find(key); text {
	case "":
		return otherwise
	case "-1", "reverse":
		return Backward
	case "alternating", "reversible":
		return Both
	default:
		oneWay, ok := tagvalue.Bool(text)
		if !ok {
			w.rep.Add(badValue, w.ref)
			return otherwise
		}
		if oneWay {
			return Forward
		}
		return Both
	}
}

func (w way) setAccess(r *Road, flow Direction) {
	if r.Kind == Railway || r.Kind == Waterway {
		return
	}
	if foot := w.permits("foot", "foot", "access"); foot != closed {
		r.Foot, r.PrivateFoot = Both, foot == private
	}
	if r.Kind == Steps {
		return
	}
	if car := w.permits("car", "motorcar", "motor_vehicle", "vehicle", "access"); car != closed {
		r.Car, r.NoThroughCars = flow, car == private
	}
	if w.permits("bus", "bus", "psv", "motor_vehicle", "vehicle", "access") != closed {
		r.Bus = w.direction("oneway:bus", w.direction("oneway:psv", flow))
	}
	if w.permits("bike", "bicycle", "vehicle", "access") != closed {
		if w.hasContraflowLane() {
			flow = Both
		}
		r.Bike = w.direction("oneway:bicycle", flow)
	}
}

func (w way) hasContraflowLane() bool {
	return slices.ContainsFunc([]string{"cycleway", "cycleway:left", "cycleway:right"}, func(key string) bool {
		return strings.HasPrefix(w.tags.Find(key), "opposite")
	})
}
