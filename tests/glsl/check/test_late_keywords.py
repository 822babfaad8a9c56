from tests.glsl.support import check


def test_a_name_that_an_extension_makes_a_keyword_is_the_keyword_from_then_on():
    source = """
        #version 450
        int nonuniformEXT;
        #extension GL_EXT_nonuniform_qualifier : enable
        int marked(int i) { return nonuniformEXT(i); }
    """
    check(source, lint=False)
