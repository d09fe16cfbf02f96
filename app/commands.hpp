#pragma once

#include "app/options.hpp"

namespace gpscope::app {

NamedCommand windowCommand();
NamedCommand inspectCommand();
NamedCommand fitCommand();
NamedCommand predictCommand();
NamedCommand plotCommand();
NamedCommand suggestCommand();
NamedCommand compareCommand();
NamedCommand benchCommand();
NamedCommand devicesCommand();
NamedCommand tuneCommand();
NamedCommand generateCommand();

}  // namespace gpscope::app
