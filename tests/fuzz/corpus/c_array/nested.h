static const short k[2][2] = {{1, -2}, /* c */ {0xFFFE, 010}};
