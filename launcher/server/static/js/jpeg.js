// Turns a video's frame or a photograph into a JPEG that is small enough to send.

const QUALITIES = [0.85, 0.7, 0.5, 0.3];
// One canvas is reused, because Safari is slow to free the memory of old ones.
const canvas = document.createElement("canvas");

/** Resolves to a blob. `source` is a <video> or an <img>, which the browser draws upright. */
export async function toJpeg(source, { maxSidePx, maxBytes }) {
  const width = source.videoWidth ?? source.naturalWidth;
  const height = source.videoHeight ?? source.naturalHeight;
  const scale = Math.min(1, maxSidePx / Math.max(width, height));
  let jpeg;
  for (const quality of QUALITIES) {
    [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(source, 0, 0, canvas.width, canvas.height);
    jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
    if (jpeg.size <= maxBytes) break;
  }
  return jpeg;
}

/** The page's security policy allows pictures from `data:` URLs, but not from `blob:` URLs. */
export function dataUrlOf(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
