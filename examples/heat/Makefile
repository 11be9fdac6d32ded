MAKEFLAGS += --no-builtin-rules

SOURCES = src/diffuse.cu src/main.cpp src/plate.cu
CPPFLAGS = -Iinclude -DSTEPS=20
OBJECTS = $(SOURCES:%=flat/%.o)

heat: $(OBJECTS)
	nvcc $(NVCCFLAGS) $^ $(shell pkg-config --libs flatten) $(LDLIBS) -o $@

# The objects come from the copies in flat/, whose headers are found first.
$(OBJECTS): %.o: %
	nvcc $(NVCCFLAGS) -Iflat/include $(CPPFLAGS) $(shell pkg-config --cflags flatten) \
	  -MMD -MP -MF $@.d -c $< -o $@

# Make brings an included file up to date before all else, and this one makes the copies.
flat/rewrite.mk: $(SOURCES)
	flatten-rewrite -O -o flat --line-directives --depfile flat/copies.d $(SOURCES) -- $(CPPFLAGS)
	sed '1s|[^:]*|$@|' flat/copies.d >$@

include flat/rewrite.mk
-include $(OBJECTS:=.d)
