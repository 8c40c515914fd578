package testcity

// Crossing is a map of two houses, way/10 and way/20, that only a ferry joins.
const Crossing = `<osm version="0.6">
<node id="1" lon="10.000" lat="50.000"/><node id="2" lon="10.002" lat="50.000"><tag k="name" v="West Quay"/></node>
<node id="3" lon="10.020" lat="50.000"><tag k="name" v="East Quay"/></node><node id="4" lon="10.022" lat="50.000"/>
<node id="11" lon="10.0005" lat="50.0001"/><node id="12" lon="10.0007" lat="50.0001"/><node id="13" lon="10.0007" lat="50.0002"/><node id="14" lon="10.0005" lat="50.0002"/>
<node id="21" lon="10.0210" lat="50.0001"/><node id="22" lon="10.0212" lat="50.0001"/><node id="23" lon="10.0212" lat="50.0002"/><node id="24" lon="10.0210" lat="50.0002"/>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way>
<way id="2"><nd ref="3"/><nd ref="4"/><tag k="highway" v="residential"/></way>
<way id="3"><nd ref="2"/><nd ref="3"/><tag k="route" v="ferry"/><tag k="ref" v="F1"/></way>
<way id="10"><nd ref="11"/><nd ref="12"/><nd ref="13"/><nd ref="14"/><nd ref="11"/><tag k="building" v="house"/></way>
<way id="20"><nd ref="21"/><nd ref="22"/><nd ref="23"/><nd ref="24"/><nd ref="21"/><tag k="building" v="house"/></way>
</osm>`
