// A C interface to any Verilated module, for model.py. Pins and memories are found by name.
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "Vtop.h"
#include "verilated.h"
#include "verilated_syms.h"

namespace {

struct Model {
    VerilatedContext context;
    Vtop *top = nullptr;
    uint8_t *clock = nullptr;
    std::vector<std::pair<const uint8_t *, size_t>> probes;
    std::vector<uint8_t> recorded;
    uint64_t cycles_to_record = 0;
};

void *find(Model *model, const char *scope, const char *name, uint64_t *bytes) {
    const VerilatedScope *place = model->context.scopeFind(scope);
    const VerilatedVar *signal = place != nullptr ? place->varFind(name) : nullptr;
    if (signal == nullptr) {
        return nullptr;
    }
    *bytes = signal->totalSize();
    return signal->datap();
}

void record(Model *model) {
    model->cycles_to_record--;
    for (const auto &probe : model->probes) {
        model->recorded.insert(model->recorded.end(), probe.first, probe.first + probe.second);
    }
}

} // namespace

extern "C" {

// Registers start at 0 for a seed of 0, and otherwise at random.
Model *model_new(int seed) {
    auto *model = new Model;
    Verilated::threadContextp(&model->context);
    model->context.threads(1);
    model->context.randReset(seed != 0 ? 2 : 0);
    model->context.randSeed(seed != 0 ? seed : 1);
    model->top = new Vtop(&model->context);
    uint64_t bytes = 0;
    model->clock = static_cast<uint8_t *>(find(model, "TOP.TOP", "i_clk", &bytes));
    if (model->clock != nullptr) {
        *model->clock = 0;
    }
    return model;
}

void model_delete(Model *model) {
    Verilated::threadContextp(&model->context);
    delete model->top;
    delete model;
}

void *model_find(Model *model, const char *scope, const char *name, uint64_t *bytes) {
    return find(model, scope, name, bytes);
}

void model_settle(Model *model) {
    model->top->eval();
}

// Runs limit cycles, or until the byte at watched is wanted. Gives the cycles run.
uint64_t model_run(Model *model, uint64_t limit, const uint8_t *watched, uint8_t wanted) {
    uint64_t cycles = 0;
    model->top->eval();
    for (; cycles < limit && (watched == nullptr || *watched != wanted); cycles++) {
        if (model->cycles_to_record != 0) {
            record(model);
        }
        *model->clock = 1;
        model->top->eval();
        *model->clock = 0;
        model->top->eval();
    }
    return cycles;
}

// From now on, records these bytes before each rising edge. All probes stop after so many cycles.
void model_probe(Model *model, const uint8_t *signal, size_t bytes, uint64_t cycles) {
    model->cycles_to_record = cycles;
    model->probes.emplace_back(signal, bytes);
}

const uint8_t *model_recorded(Model *model, uint64_t *bytes) {
    *bytes = model->recorded.size();
    return model->recorded.data();
}
}
