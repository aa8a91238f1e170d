"""Jobs of the step API, driven from Python."""

from motecrypt.api import Status, output_buffer
from motecrypt.generate.layout import job_bytes
from support.host import Aligned, Host

_KINDS = {
    "keygen": "comb",
    "public_key": "comb",
    "ecdh": "ladder",
    "sign": "sign",
    "verify": "verify",
}
_OUTPUTS = {"keygen": (32, 65), "public_key": (65,), "ecdh": (32,), "sign": (64,), "verify": ()}


class Job:
    def __init__(self, api, operation, *inputs):
        self.api, self.operation = api, operation
        header = 64 if isinstance(api.caller, Host) else 32
        self.memory = Aligned(b"\xa7" * (header + job_bytes(api.curve, _KINDS[operation])))
        self.outputs = [output_buffer(size) for size in _OUTPUTS[operation]]
        self.started = api.call(f"{operation}_start", self.memory, *inputs)

    def step(self):
        return self.api.call(f"{self.operation}_step", self.memory, *self.outputs)

    def finish(self):
        """Step to the end, and return the status and the outputs."""
        while (status := self.step()) == Status.AGAIN:
            assert all(output == output_buffer(len(output)) for output in self.outputs)
        return status, *map(bytes, self.outputs)

    def load(self, register, value):
        self.api.caller.call("mote_load", self.memory, register, value.to_bytes(32, "big"), 32)

    def value(self, register):
        contents = bytearray(32)
        self.api.caller.call("mote_store", self.memory, contents, 32, register)
        return int.from_bytes(contents, "big")
