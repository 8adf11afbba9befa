// guards.ld asks for the first name. So a link takes this object unless NVIDIA's libcuda has come before and defined
// it.
#pragma GCC visibility push(hidden)
extern "C" {
[[gnu::weak]] char cuDeviceGetLuid;
char lockstep_driver_comes_first;
}
