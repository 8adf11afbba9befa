// Two classes have a member type of one name, and in the second it differs with __CUDA_ARCH__.
#include <cstdio>
struct Small {
  enum { n = 1 };
};
struct Large {
  enum { n = 2 };
};
struct Fixed {
  typedef Large chosen;
};
struct ByArch {
#ifdef __CUDA_ARCH__
  typedef Large chosen;
#else
  typedef Small chosen;
#endif
};
template <class P>
__global__ void k() {
  typedef typename P::chosen T;
  printf("%d\n", int(T::n));
}
int main() {
  k<ByArch><<<1, 1>>>();
  k<Fixed><<<1, 1>>>();
  cudaDeviceSynchronize();
}
