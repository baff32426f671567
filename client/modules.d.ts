// What build.ts makes of imports that are not TypeScript.

declare module '*.html' {
  const template: string;
  export default template;
}

declare module '*.css';

declare module 'generated:places' {
  const url: string;
  export default url;
}
