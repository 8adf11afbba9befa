/* Knows nothing of CUDA. Loads, calls and unloads each library that the arguments name, all on one allocation. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char** names) {
  int *value = NULL, status = 0, result = 0;
  for (int i = 1; i < count; ++i) {
    void* library = dlopen(names[i], RTLD_NOW);
    if (library == NULL) return puts(dlerror());
    if (value == NULL) value = ((int* (*)(void))dlsym(library, "make_zero"))();
    status |= ((int (*)(int*, void*))dlsym(library, "add_one"))(value, NULL);
    result = ((int (*)(int*))dlsym(library, "value_of"))(value);
    dlclose(library);
  }
  printf("status %d, value %d\n", status, result);
  return 0;
}
