/* The Python module of one grammar. The build compiles it once for each, with GRAMMAR set to the name. */
#include <Python.h>

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define QUOTE(a) #a
#define NAME(a) QUOTE(a)

const void *JOIN(tree_sitter_, GRAMMAR)(void);

static PyObject *language(PyObject *self, PyObject *unused) {
    return PyCapsule_New((void *)JOIN(tree_sitter_, GRAMMAR)(), "tree_sitter.Language", NULL);
}

static PyMethodDef methods[] = {
    {"language", language, METH_NOARGS, "The grammar, as tree_sitter.Language takes it."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "_" NAME(GRAMMAR), NULL, 0, methods};

PyMODINIT_FUNC JOIN(PyInit__, GRAMMAR)(void) { return PyModuleDef_Init(&module); }
