#include "sites.hpp"

#include <mutex>
#include <unordered_map>

#include "backends/common/frontend/check.hpp"
#include "backends/common/places/places.hpp"
#include "backends/openmp/runtime/lifetime.hpp"

namespace lockstep::detail::checker {

SiteFacts site_facts[1 << site_bits];

bool is_of_cccl(Site site) {
  if (site != 0 && !has_trait(site, is_looked_up)) {
    const Unwatched unwatched;
    if (is_in_cub_or_thrust(site_facts[site].address)) mark(site, belongs_to_cccl);
    mark(site, is_looked_up);
  }
  return has_trait(site, belongs_to_cccl);
}

Site SiteCache::number(const void* return_address) {
  const Unwatched unwatched;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  auto& numbers = immortal<std::unordered_map<const void*, Site>>();
  const auto [entry, is_new] = numbers.try_emplace(return_address);
  if (is_new && numbers.size() < std::size(site_facts)) {
    entry->second = numbers.size();
    site_facts[entry->second].address = return_address;
  }
  return entry->second;
}

}  // namespace lockstep::detail::checker
