// A folder as one request body: a line of JSON with the totals, then a tar. The files are only
// referred to, and are read as they are sent.

const BLOCK = 512;
const encoder = new TextEncoder();

function record(type, name, content, size) {
  const header = new Uint8Array(BLOCK);
  const put = (offset, text) => header.set(encoder.encode(text), offset);
  put(0, name);
  put(100, "0000644");
  put(124, size.toString(8).padStart(12, "0"));
  put(148, `        ${type}`);
  put(257, "ustar  ");
  put(148, `${header.reduce((sum, byte) => sum + byte).toString(8).padStart(6, "0")}\0`);
  return [header, content, new Uint8Array((BLOCK - size % BLOCK) % BLOCK)];
}

/** @type {(entries: {path: string, file: Blob}[]) => Blob} */
export function packFolder(entries) {
  const bytes = entries.reduce((sum, { file }) => sum + file.size, 0);
  const records = entries.flatMap(({ path, file }) => {
    const name = encoder.encode(`${path}\0`);
    return [...record("L", "././@LongLink", name, name.length), ...record("0", "-", file, file.size)];
  });
  const heading = `${JSON.stringify({ bytes, entries: entries.length })}\n`;
  return new Blob([heading, ...records, new Uint8Array(2 * BLOCK)]);
}

/** @type {(item: any) => Promise<{path: string, file: File}[]>} All the files in or at a dropped item. */
export async function listDropped(item) {
  if (item.isFile)
    return [{ path: item.fullPath.slice(1), file: await new Promise(item.file.bind(item)) }];
  const reader = item.createReader();
  const entries = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;)
    for (const child of batch) entries.push(...await listDropped(child));
  return entries;
}
