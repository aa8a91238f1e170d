// WebCrypto's side of test_interop.py. WebCrypto's signatures are raw; it has no DER.
import { webcrypto } from "node:crypto";
import { createInterface } from "node:readline";

const { subtle } = webcrypto;
const ECDH = { name: "ECDH", namedCurve: "P-256" };
const ECDSA = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
let publicJwk, privateJwk;

const commands = {
  async load(scalar, point) {
    const text = (bytes) => bytes.toString("base64url");
    publicJwk = { kty: "EC", crv: "P-256", x: text(point.subarray(1, 33)), y: text(point.subarray(33)) };
    privateJwk = { ...publicJwk, d: text(scalar) };
    return [];
  },
  async public() {
    const key = await subtle.importKey("jwk", publicJwk, ECDSA, true, ["verify"]);
    return [await subtle.exportKey("spki", key), await subtle.exportKey("raw", key)];
  },
  async secret(point) {
    const own = await subtle.importKey("jwk", privateJwk, ECDH, false, ["deriveBits"]);
    const peer = await subtle.importKey("raw", point, ECDH, false, []);
    return [await subtle.deriveBits({ ...ECDH, public: peer }, own, 256)];
  },
  async "sign-raw"(message) {
    const own = await subtle.importKey("jwk", privateJwk, ECDSA, false, ["sign"]);
    return [await subtle.sign(ECDSA, own, message)];
  },
  async "verify-raw"(point, message, signature) {
    const peer = await subtle.importKey("raw", point, ECDSA, false, ["verify"]);
    return [[Number(await subtle.verify(ECDSA, peer, signature, message))]];
  },
};

console.log("ready");
for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...words] = line.split(" ");
  const results = await commands[command](...words.map((word) => Buffer.from(word.slice(1), "hex")));
  console.log(results.map((result) => Buffer.from(result).toString("hex")).join(" "));
}
