"""What several games have in common: dice, cards, chessboard squares, trees and race tracks."""
