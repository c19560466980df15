// Files to and from the user's disk.

import { Refusal } from "./requests.js";

/** @import { Upload } from "#api" */

const MAX_BYTES = 2_000_000;
const DOWNLOAD_MS = 60_000;

/**
 * @param {File} file
 * @param {string} [field] that a refusal belongs to
 * @returns {Promise<Upload>}
 */
export async function upload(file, field) {
  if (file.size > MAX_BYTES) {
    throw new Refusal(`${file.name} is over the limit of 2 MB. Check that it is the right file.`, { field });
  }
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Refusal(`${file.name} cannot be read. Choose it again.`, { field }));
    reader.readAsDataURL(file);
  });
  const [, content = ""] = String(reader.result).split("base64,");
  return { name: file.name, content };
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}
