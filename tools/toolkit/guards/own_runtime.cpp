// guards.ld asks for the first name. So a link takes this object unless NVIDIA's libcudart has come before and defined
// it.
#pragma GCC visibility push(hidden)
extern "C" {
[[gnu::weak]] char cudaVDPAUGetDevice;
char lockstep_runtime_comes_first;
}
