package demo

import scala.util.Try

class Parent(val size: Int) { require(size >= 0, "negative") }
class Child(text: String) extends Parent(text.toIntOption.getOrElse(-1)) { lazy val double: Int = size * 2 }

trait Squaring { def square(value: Int): Int = if (value == 3) sys.error("three") else value * value }

object Work extends Squaring {
  // A loop to offset 0.
  @annotation.tailrec def sum(rest: List[Int], total: Int): Int = rest match {
    case Nil          => total
    case head :: tail => sum(tail, total + head)
  }

  def main(arguments: Array[String]): Unit = {
    println(sum((1 to 5).toList.map(value => Try(square(value)).getOrElse(-1)), 0))
    println(List("7", "x").map(text => Try(new Child(text).double)))
  }
}
