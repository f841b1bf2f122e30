// Numbers as people type them. Each reader gives NaN for text that it cannot be sure of.

const MOST_PEOPLE = 1_000_000;

/** People come in whole numbers, so a comma, point, space or apostrophe before three digits marks thousands. */
export function readPeople(text: string): number {
  const digits = /^(\d+|[1-9]\d{0,2}([,.'’\s])\d{3}(\2\d{3})*)$/.test(text) ? text.replace(/\D/g, "") : "NaN";
  return Number(digits) <= MOST_PEOPLE ? Number(digits) : Number.NaN;
}

/** In metres. A decimal comma will do, and a unit may follow. */
export function readLength(text: string): number {
  const [, number, unit = "m"] = /^(\d+[.,]?\d*|[.,]\d+)\s*(m|cm|mm)?$/.exec(text.toLowerCase()) ?? [];
  return Number(`${number?.replace(",", ".")}e${{ m: 0, cm: -2, mm: -3 }[unit]}`);
}
