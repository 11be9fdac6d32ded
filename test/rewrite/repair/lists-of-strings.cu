// Lists of strings of which the list, the strings or both stay on the host.
// RUN: %repairs --original-fails %s
// DIAG-NOT: not repaired
// DIAG-NOT: other faults remain
// OUTPUT: 4 4 9
// OUTPUT: 4 4 9
// OUTPUT: 4 4 9
// OUTPUT: 4 4 9
// OUTPUT: 4 4 9
// OUTPUT: 4 4 9
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#define LENGTHS(name, type)                                  \
  __global__ void name(type word, int *length) {             \
    int n = 0;                                               \
    while (word[threadIdx.x][n]) n++;                        \
    length[threadIdx.x] = n;                                 \
  }
const char text[3][12] = {"oboe", "harp", "saxophone"};
int *lengths;
void print() {
  int out[3];
  cudaMemcpy(out, lengths, sizeof out, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", out[0], out[1], out[2]);
}

LENGTHS(first, char **)
void device_strings_in_host_vector() {
  std::vector<char *> words;
  for (const char *each : text) {
    char *word;
    cudaMalloc(&word, strlen(each) + 1);
    cudaMemcpy(word, each, strlen(each) + 1, cudaMemcpyHostToDevice);
    words.push_back(word);
  }
  first<<<1, 3>>>(words.data(), lengths);
  print();
}

LENGTHS(second, char **)
void device_strings_in_allocated_list() {
  char **words = (char **)malloc(3 * sizeof(char *));
  for (int w = 0; w < 3; w++) {
    const size_t bytes = rand() % 2 + strlen(text[w]) + 1;
    cudaMalloc(&words[w], bytes);
    cudaMemcpy(words[w], text[w], strlen(text[w]) + 1, cudaMemcpyHostToDevice);
  }
  second<<<1, 3>>>(words, lengths);
  print();
  free(words);
}

LENGTHS(third, char **)
void host_strings_in_uploaded_list() {
  char *words[3], **dev;
  for (int w = 0; w < 3; w++) {
    words[w] = (char *)malloc(strlen(text[w]) + 1);
    strcpy(words[w], text[w]);
  }
  cudaMalloc(&dev, 3 * sizeof(char *));
  cudaMemcpy(dev, words, 3 * sizeof(char *), cudaMemcpyHostToDevice);
  third<<<1, 3>>>(dev, lengths);
  print();
  for (int w = 0; w < 3; w++) free(words[w]);
}

LENGTHS(fourth, char **)
void duplicates_in_host_list() {
  char **words = new char *[3];
  for (int w = 0; w < 3; w++) words[w] = strdup(text[w]);
  fourth<<<1, 3>>>(words, lengths);
  print();
  delete[] words;
}

LENGTHS(fifth, const char **)
void literals() {
  const char *words[] = {"oboe", "harp", "saxophone"}, **dev;
  cudaMalloc(&dev, sizeof words);
  cudaMemcpy(dev, words, sizeof words, cudaMemcpyHostToDevice);
  fifth<<<1, 3>>>(dev, lengths);
  print();
}

LENGTHS(sixth, const char **)
void texts_of_std_strings() {
  const std::vector<std::string> words{"oboe", "harp", "saxophone"};
  std::vector<const char *> texts;
  for (const std::string &word : words) texts.push_back(word.c_str());
  const char **dev;
  cudaMalloc(&dev, texts.size() * sizeof(char *));
  cudaMemcpy(dev, texts.data(), texts.size() * sizeof(char *), cudaMemcpyHostToDevice);
  sixth<<<1, 3>>>(dev, lengths);
  print();
}

int main() {
  cudaMalloc(&lengths, 3 * sizeof(int));
  device_strings_in_host_vector();
  device_strings_in_allocated_list();
  host_strings_in_uploaded_list();
  duplicates_in_host_list();
  literals();
  texts_of_std_strings();
}
