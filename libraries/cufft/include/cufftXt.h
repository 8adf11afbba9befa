// cuFFT's extensions. <cufft.h> declares all that is offered of them.
#pragma once

#include <cufft.h>
