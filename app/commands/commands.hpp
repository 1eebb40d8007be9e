#pragma once

#include "app/invocation.hpp"

namespace brink::app {

void run(Invocation& invocation);
void converge(Invocation& invocation);
void emulate(Invocation& invocation);
void regions(Invocation& invocation);
void coverage(Invocation& invocation);
void study(Invocation& invocation);
void benchmark(Invocation& invocation);
void check(Invocation& invocation);

}  // namespace brink::app
