import type { Shader } from "./program";

/** A person from above, one to an instance, as Figures writes them. In the figure's own metres, +x is ahead. */
export const FIGURE: Shader = {
  vertex: /* glsl */ `
layout(location = 0) in vec4 figure;
layout(location = 1) in float resident;
uniform vec2 origin;
uniform vec2 toClip;
uniform float scale;
uniform float stride;
uniform vec4 tint;
uniform vec4 override; // With any alpha, those who are awake cast this light instead.
out vec2 place;
flat out vec3 shirt, trousers, skin, hair;
flat out vec4 pose;
flat out vec4 light;

const vec3 SHIRTS[12] = vec3[](vec3(.84, .25, .22), vec3(.95, .56, .16), vec3(.97, .79, .22), vec3(.3, .62, .34), vec3(.13, .6, .62), vec3(.2, .46, .8),
  vec3(.2, .27, .48), vec3(.55, .36, .72), vec3(.91, .45, .62), vec3(.96, .95, .9), vec3(.45, .72, .9), vec3(.62, .2, .3));
const vec3 HAIR[6] = vec3[](vec3(.14, .11, .1), vec3(.28, .18, .12), vec3(.42, .27, .15), vec3(.86, .69, .36), vec3(.66, .3, .14), vec3(.72, .71, .7));
const float LEAST_PIXELS = 8.; // Across the shoulders.

void main() {
  uint luck = uint(resident) * 2654435761u;
  luck = (luck ^ luck >> 15) * 2246822519u;
  luck ^= luck >> 13;
  shirt = SHIRTS[luck % 12u];
  hair = HAIR[(luck >> 8) % 6u];
  trousers = mix(vec3(.2, .26, .4), vec3(.42, .34, .27), float(luck >> 12 & 3u) / 3.);
  skin = mix(vec3(.98, .82, .68), vec3(.5, .33, .22), pow(float(luck >> 16 & 15u) / 15., 2.));

  int look = int(figure.w);
  bool lying = (look & 3) == 3, glowing = override.a > 0.;
  float swing = (look & 4) != 0 ? sin(stride * .0062 + float(luck >> 20)) : 0.;
  float size = max(1.08, (LEAST_PIXELS - 3. * smoothstep(.2, .8, scale)) * scale / .54) * ((look & 8) != 0 ? .76 : 1.) * (1.03 - .05 * abs(swing));
  if (lying) size = (look & 8) != 0 ? .85 : 1.;
  pose = vec4(glowing ? 4 : look & 3, swing, scale / size, luck >> 24 & 1u);
  light = glowing ? override : tint;

  place = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.) * (glowing ? vec2(4) : lying ? vec2(.95, .45) : vec2(.58, .45));
  vec2 ahead = vec2(cos(figure.z), sin(figure.z));
  vec2 p = figure.xy + origin + mat2(ahead, -ahead.y, ahead.x) * place * (glowing ? float(!lying) : size);
  // Just above the ground, or above bridges, or behind everything.
  gl_Position = vec4(p * toClip, (look & 16) != 0 ? -.0004 : (look & 32) != 0 ? .5 : -.0001, 1);
}`,
  fragment: /* glsl */ `
in vec2 place;
flat in vec3 shirt, trousers, skin, hair;
flat in vec4 pose; // Pose or 4 for a glow, the swing of the limbs, the size of a pixel, and whether the hair is long.
flat in vec4 light;
out vec4 pixel;

vec4 drawn = vec4(0); // Premultiplied.
float edging = .7;

void part(vec2 p, vec2 centre, vec2 size, vec3 colour) {
  float outside = (length((p - centre) / size) - 1.) * min(size.x, size.y) / pose.z;
  drawn = mix(drawn, vec4(colour * .3, 1), edging * clamp(1.3 - outside, 0., 1.));
  drawn = mix(drawn, vec4(colour, 1), clamp(.5 - outside, 0., 1.));
}

void main() {
  if (pose.x == 4.) {
    pixel = vec4(light.rgb, light.a * (1. - smoothstep(.8, 4., length(place))));
    return;
  }
  vec2 side = vec2(place.x, abs(place.y)); // Both arms and legs are drawn as one.
  float swing = pose.y * sign(place.y), head = .01;
  if (pose.x == 3.) {
    head = -.66;
    float mound = length((place - vec2(.16, 0)) / vec2(.66, .3 - .07 * place.x)); // The body, under whatever covers the bed.
    drawn = vec4(0, 0, 0, .3) * (1. - smoothstep(.85, 1.15, mound));
    drawn = mix(drawn, vec4(.28), 1. - smoothstep(.45, .9, mound));
    part(place, vec2(-.43, 0), vec2(.12, .24), shirt);
    part(side, vec2(-.08, .17), vec2(.045), skin);
    part(side, vec2(-.28, .2), vec2(.18, .055), shirt * .92);
    part(place, vec2(head - .03, 0), vec2(.13, .125 + .03 * pose.w), hair);
    part(place, vec2(head + .02, 0), vec2(.105, .095), skin);
  } else {
    drawn = vec4(0, 0, 0, .2 * (1. - smoothstep(.2, .42, length(place))));
    bool seated = pose.x == 2.;
    float near = 1. - smoothstep(.025, .06, pose.z);
    edging *= .25 + .75 * near; // From afar, outlines would swallow the colours.
    part(side, vec2(seated ? .13 : .04 + .2 * swing, .09), vec2(seated ? .18 : .14, .085), trousers);
    part(side, seated ? vec2(.25, .2) : vec2(.03 - .22 * swing, .255), vec2(.05), skin);
    part(side, vec2(seated ? .1 : -.09 * swing, .23), vec2(seated ? .16 : .1 + .05 * abs(swing), .065), shirt * .92);
    edging = .55 + .15 * near;
    part(place, vec2(-.02, 0), vec2(.21 - .06 * near, .255), shirt);
    edging *= near;
    part(place, vec2(head + .04, 0), vec2(.1, .09), skin);
    part(place, vec2(head - .015 - .025 * pose.w, 0), vec2(.105 + .025 * pose.w, .105) * (.7 + .3 * near), hair);
  }
  if (drawn.a < .01) discard;
  pixel = vec4(drawn.rgb / drawn.a, drawn.a) * light;
}`,
};
