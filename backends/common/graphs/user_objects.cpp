// The API for a program's objects that last as long as the graphs that use them.
#include <thread>

#include "graph.hpp"

namespace lockstep::detail::graphs {

// What the program itself holds of an object.
struct UserObject {
  std::weak_ptr<void> object;
  std::shared_ptr<void> held;
  unsigned long long count;
};

using UserObjects = std::map<cudaUserObject_t, UserObject>;

namespace {

UserObject& find_object(cudaUserObject_t handle, unsigned count) {
  UserObject& found = entry_of(shared<UserObjects>(), handle);
  require(count != 0 && count <= INT32_MAX && !found.object.expired());
  return found;
}

void release(UserObject& object, unsigned count) {
  require(count <= object.count);
  object.count -= count;
  if (object.count == 0) object.held = nullptr;
}

}  // namespace
}  // namespace lockstep::detail::graphs

using namespace lockstep::detail::graphs;

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy, unsigned count,
                                 unsigned flags) {
  return with_graphs([&] {
    require(object != nullptr && destroy != nullptr && count != 0 && flags == cudaUserObjectNoDestructorSync);
    UserObjects& all = shared<UserObjects>();
    for (auto entry = all.begin(); entry != all.end();) {
      entry = entry->second.object.expired() ? all.erase(entry) : std::next(entry);
    }
    // The destructor may take a lock that the program holds while it calls the runtime.
    const std::shared_ptr<void> held(data, [destroy](void* owned) { std::thread(destroy, owned).detach(); });
    all[*object = Handles::make<cudaUserObject_t>()] = {held, held, count};
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return with_graphs([&] {
    UserObject& found = find_object(object, count);
    found.held = found.object.lock();
    found.count += count;
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return with_graphs([&] { release(find_object(object, count), count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags) {
  return with_graphs([&] {
    References& references = find_graph(graph).references;
    UserObject& found = find_object(object, count);
    const std::shared_ptr<void> held = found.object.lock();
    require(flags <= cudaGraphUserObjectMove);
    if (flags != 0) release(found, count);
    references[object].object = held;
    references[object].count += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return with_graphs([&] {
    References& references = find_graph(graph).references;
    Reference& reference = entry_of(references, object);
    require(count != 0 && count <= reference.count);
    reference.count -= count;
    if (reference.count == 0) references.erase(object);
  });
}
