// A symbol that no link may use, whichever linker makes it.
#pragma once

// A use of `name` takes this object from its archive. The object then needs a symbol that nothing defines, and whose
// name is the reason. GNU's linkers also warn at the place of the use.
#define LOCKSTEP_REFUSE_SYMBOL(name, reason)                                                                 \
  asm(".pushsection .data." #name ", \"aw\"; .weak " #name "; .hidden " #name "; " #name ": .dc.a \"" reason \
      "\"\n"                                                                                                 \
      ".hidden \"" reason                                                                                    \
      "\"; .popsection\n"                                                                                    \
      ".pushsection .gnu.warning." #name "; .string \"this is the call of " #name " that is refused\"; .popsection");
