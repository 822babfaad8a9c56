set(FLAGS -DGROUP=16 -DQUALITY=2)
add_custom_command(OUTPUT sum.spv COMMAND glslc ${FLAGS} -I lib sum.comp -o sum.spv)
