CXX = clang++
OUT = build

$(OUT)/shop: $(patsubst %.cpp,$(OUT)/%.o,$(wildcard *.cpp))
	$(CXX) $^ -o $@

$(OUT)/%.o: %.cpp $(wildcard *.h)
	@mkdir -p $(OUT)
	$(CXX) $(CXXFLAGS) -c $< -o $@
