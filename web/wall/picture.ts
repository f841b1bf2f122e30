// Pictures from the watch.

import { request } from "../common/requests";

const PATIENCE_MS = 10_000;

/** Null if there is none; the status tells what is wrong. */
export async function fetchPicture(query: { camera: string } | { alert: string }): Promise<ImageBitmap | null> {
  try {
    const response = await request(`picture?${new URLSearchParams(query)}`, {
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return await createImageBitmap(await response.blob());
  } catch {
    return null;
  }
}
