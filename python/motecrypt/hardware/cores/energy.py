"""Estimates a call's energy from a sample of its cycles, replayed on the core's netlists."""

from collections.abc import Mapping

from motecrypt.hardware.design import Design
from motecrypt.hardware.gates import replay
from motecrypt.hardware.model import Model
from motecrypt.hardware.synthesis import Netlist, synthesise

_LONGEST_SAMPLE = 300_000
_LONGEST_START = 100_000
"""Room for the cycles between power-up and a call."""


def _record_bytes(netlist: Netlist) -> int:
    return sum((width + 7) // 8 for width in netlist.widths.values())


class Meter:
    """Records the blocks of a model that has not run yet."""

    def __init__(self, model: Model, blocks: Mapping[str, Design]) -> None:
        self._model = model
        self._netlists = [synthesise(design) for design in blocks.values()]
        for instance, netlist in zip(blocks, self._netlists, strict=True):
            model.record(netlist.widths, instance, _LONGEST_START + 2 * _LONGEST_SAMPLE)

    def energy(self, start: int, cycles: int) -> int:
        """Return thousands of weighted toggles, for a call from the model's cycle start.

        The sample is the call's second quarter, or for a long call its second 300,000 cycles.
        Raises CheckError where a netlist differs from the record.
        """
        length = min(cycles // 4, _LONGEST_SAMPLE)
        recorded, stride = self._model.recorded(), sum(map(_record_bytes, self._netlists))
        starts, offset, toggles = range(0, stride * (start + 2 * length), stride), 0, 0
        assert starts.stop <= len(recorded)
        for netlist in self._netlists:
            end = offset + _record_bytes(netlist)
            own = b"".join(recorded[at + offset : at + end] for at in starts)
            toggles += sum(replay(netlist, own).toggles[-length:])
            offset = end
        return round(toggles * cycles / length / 1000)
