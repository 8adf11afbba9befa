// What forms.cu uses of another file.
#pragma once

__global__ void double_elsewhere(int* cell, int value);
__device__ void launch_elsewhere(int* cells);
