// The parser's part for expressions, which are C's, without assignment and with pairs.
#pragma once

#include "kernelc/syntax/ast.hpp"
#include "kernelc/syntax/token_stream.hpp"

namespace vcop::kernelc {

/// Throws base::Error at a syntax error.
ast::Expression parse_expression(TokenStream& tokens);

}  // namespace vcop::kernelc
