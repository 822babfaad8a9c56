// Stands in for the unseen function into which a fragment of statements is put.
UnknownResult unknownFunction() {
    do {
#include "fragment"
    } while (false);
}
