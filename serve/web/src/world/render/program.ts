export interface Shader {
  vertex: string;
  fragment: string;
}

/** A shader whose uniforms are all floats or vectors of them, but for one texture on unit 0. It is compiled when it is first needed. */
export class Program {
  private program?: WebGLProgram;
  private readonly locations = new Map<string, WebGLUniformLocation | null>();
  private checked = false;

  constructor(private readonly gl: WebGL2RenderingContext, private readonly shader: Shader) {}

  /** Sets the compiler going, and does not wait for it. */
  compile(): WebGLProgram {
    if (this.program) return this.program;
    const { gl, shader: { vertex, fragment } } = this;
    const program = (this.program = gl.createProgram());
    for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]] as const) {
      const shader = gl.createShader(type);
      if (!shader) return program; // The context is lost.
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    return program;
  }

  /** The first use waits for the compiler, and for all that the graphics card has been given. */
  use(uniforms: Record<string, number | readonly number[]> = {}): void {
    const [{ gl }, program] = [this, this.compile()];
    if (!this.checked && !gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`a shader does not compile: ${gl.getAttachedShaders(program)?.map((shader) => gl.getShaderInfoLog(shader)).join("")}${gl.getProgramInfoLog(program)}`);
    }
    this.checked = true;
    gl.useProgram(program);
    for (const name in uniforms) this.set(name, uniforms[name]);
  }

  set(name: string, value: number | readonly number[]): void {
    const { gl } = this;
    if (!this.locations.has(name)) this.locations.set(name, gl.getUniformLocation(this.compile(), name));
    const location = this.locations.get(name) ?? null;
    if (typeof value === "number") gl.uniform1f(location, value);
    else gl[(["uniform2fv", "uniform3fv", "uniform4fv"] as const)[value.length - 2]](location, value);
  }
}
