// What the browser has, and Debian's TypeScript does not know of.
interface Array<T> {
  findLast(test: (item: T) => unknown): T | undefined;
}
interface Element {
  checkVisibility(options?: object): boolean;
}
interface CSSStyleDeclaration {
  backdropFilter: string;
}
interface String {
  toWellFormed(): string;
}
declare var navigation: any, scheduler: any;
