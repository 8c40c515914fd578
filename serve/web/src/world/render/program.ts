export interface Shader {
  vertex: string;
  fragment: string;
}

/** A linked shader. Its uniforms are all floats or vectors of them, but for one texture on unit 0. */
export class Program {
  private readonly program: WebGLProgram;
  private readonly locations = new Map<string, WebGLUniformLocation | null>();
  private checked = false;

  constructor(private readonly gl: WebGL2RenderingContext, { vertex, fragment }: Shader) {
    this.program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]] as const) {
      const shader = gl.createShader(type);
      if (!shader) continue; // The context is lost.
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
  }

  use(uniforms: Record<string, number | readonly number[]>): void {
    const { gl, program } = this;
    // Asking waits for the compiler, so it is left until the program is needed.
    if (!this.checked && !gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`a shader does not compile: ${gl.getAttachedShaders(program)?.map((shader) => gl.getShaderInfoLog(shader)).join("")}${gl.getProgramInfoLog(program)}`);
    }
    this.checked = true;
    gl.useProgram(program);
    for (const name in uniforms) this.set(name, uniforms[name]);
  }

  set(name: string, value: number | readonly number[]): void {
    const { gl } = this;
    if (!this.locations.has(name)) this.locations.set(name, gl.getUniformLocation(this.program, name));
    const location = this.locations.get(name) ?? null;
    if (typeof value === "number") gl.uniform1f(location, value);
    else gl[(["uniform2fv", "uniform3fv", "uniform4fv"] as const)[value.length - 2]](location, value);
  }
}
