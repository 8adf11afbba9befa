#include "emulator/machine/machine.hpp"

namespace lockstep::emulator {

struct Code::Cache {};
Code::Code(const void*, size_t) {}
Code::~Code() = default;

struct GlobalSync::State {};
GlobalSync::GlobalSync() = default;
GlobalSync::~GlobalSync() = default;

struct Workgroup::State {};
Workgroup::Workgroup() = default;
Workgroup::~Workgroup() = default;
void Workgroup::begin(const Dispatch&, std::array<uint32_t, 3>) {}
Workgroup::Progress Workgroup::run() { throw Fault(Fault::Kind::instruction, "the emulator knows no instruction yet"); }

}  // namespace lockstep::emulator
