// Needs --extended-lambda: the traits that tell extended lambdas from others.
#include <cstdio>

template <class F>
void describe(F) {
  printf("%d %d %d\n", __nv_is_extended_device_lambda_closure_type(F),
         __nv_is_extended_host_device_lambda_closure_type(F),
         __nv_is_extended_device_lambda_with_preserved_return_type(F));
}
int main() {
  describe([](int x) { return x; });
  describe([] __device__(int x) { return x; });
  describe([] __device__(int x) -> int { return x; });
  describe([] __host__ __device__(int x) { return x; });
  describe(0);
}
