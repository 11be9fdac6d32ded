// The whole runtime of flatten-rewrite: views, allocation and copies. Link with -lflatten.
#pragma once

#include "detail/copy.h"
#include "detail/device.h"
#include "detail/pack.h"
#include "detail/single_rows.h"
#include "host.h"
#include "pitched.h"
