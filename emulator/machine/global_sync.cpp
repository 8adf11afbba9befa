// The ds_gws instructions: barriers and semaphores among the wavefronts of a device.

#include <mutex>

#include "emulator/machine/instruction.hpp"

namespace lockstep::emulator {

struct GlobalSync::State {
  struct Resource {
    int64_t counter = 0;
    uint64_t round = 0;  // Counts the times that it let all its waiting wavefronts go.
  };

  std::mutex mutex;
  std::array<Resource, 64> resources;
};

GlobalSync::GlobalSync() : state(std::make_unique<State>()) {}

GlobalSync::~GlobalSync() = default;

namespace {

using Resource = GlobalSync::State::Resource;
// Gives whether the wavefront may go on. If not, it tries again in its next turn.
using Step = bool (*)(Resource& resource, Wave& wave, uint32_t value);

// The counter holds the number of wavefronts to come, less one. The last sets it for the next round.
bool meet(Resource& resource, Wave& wave, uint32_t value) {
  if (!wave.global_round) {
    wave.global_round = resource.round;
    if (resource.counter-- <= 0) resource = {value, resource.round + 1};
  }
  return *wave.global_round != resource.round;
}

bool acquire(Resource& resource, Wave& wave, uint32_t) {
  if (!wave.global_round) wave.global_round = resource.round;
  if (*wave.global_round != resource.round) return true;
  if (resource.counter <= 0) return false;
  --resource.counter;
  return true;
}

constexpr std::pair<std::string_view, Step> steps[] = {
    {"ds_gws_barrier", meet},
    {"ds_gws_sema_p", acquire},
    {"ds_gws_init",
     [](Resource& resource, Wave&, uint32_t value) {
       resource.counter = value;
       return true;
     }},
    {"ds_gws_sema_v",
     [](Resource& resource, Wave&, uint32_t) {
       ++resource.counter;
       return true;
     }},
    {"ds_gws_sema_br",
     [](Resource& resource, Wave&, uint32_t value) {
       resource.counter += value;
       return true;
     }},
    {"ds_gws_sema_release_all", [](Resource& resource, Wave&, uint32_t) {
       ++resource.round;
       return true;
     }}};

}  // namespace

Decoded decode_global_sync(const Syntax& syntax) {
  for (const auto& [name, step] : steps) {
    if (syntax.name != name) continue;
    return instruction([step = step, pc = syntax.address, offset = syntax.immediate(),
                        data = syntax.operands.empty() ? 0 : syntax.vector(0)](Wave& wave) {
      GlobalSync::State& state = *wave.group->dispatch.sync->state;
      const std::lock_guard lock(state.mutex);
      Resource& resource = state.resources[((wave.s[m0_register] >> 16) + offset) % state.resources.size()];
      if (step(resource, wave, wave.v[data][first_lane(wave.exec())])) return wave.global_round.reset();
      wave.pc = pc;
      wave.state = Wave::State::polling;
    });
  }
  return nullptr;
}

}  // namespace lockstep::emulator
