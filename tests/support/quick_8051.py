"""A stock 8051 on cc1010-mulacc's model, for campaigns that would take hours in ucsim."""

from dataclasses import replace

from motecrypt.hardware.mcs51.machine import ModelMachine
from motecrypt.simulate.device import EMPTY_MAIN, TAPE_RNG, TAPE_SYMBOLS
from motecrypt.simulate.mcs51.build import link
from motecrypt.simulate.mcs51.device import Mcs51Device
from motecrypt.simulate.targets import CC1010


class QuickMachine(ModelMachine):
    """It lacks MULACC, and its path leaves out the reads of tables."""

    def run(self, start, instructions):
        self.state.has_mulacc = False
        return replace(super().run(start, instructions), path=self.state.path)


def quick_8051_device(functions, root):
    image = link(CC1010, EMPTY_MAIN, root, (*functions, *TAPE_SYMBOLS), (TAPE_RNG,))
    return Mcs51Device(QuickMachine(image, CC1010))
