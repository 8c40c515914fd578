// Package navigate bakes what route queries need: the city-wide graphs with their speed-up
// structures, and the navmesh.
package navigate
