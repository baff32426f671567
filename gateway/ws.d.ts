import 'ws';

// The package exports this, and its typings leave it out.
declare module 'ws' {
  export const Sender: {
    frame(data: string, options: { fin: boolean; opcode: number; mask: boolean }): Buffer[];
  };
}
