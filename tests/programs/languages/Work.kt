package demo

import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

open class Parent(val size: Int) {
    init {
        require(size >= 0) { "negative" }
    }
}

class Child(text: String = "7") : Parent(try { text.toInt() } catch (e: NumberFormatException) { -1 })

fun square(value: Int): Int = if (value == 3) error("three") else value * value

suspend fun slowSquare(value: Int): Int {
    yield()
    return runCatching { square(value) }.getOrDefault(-1)
}

fun main() = runBlocking {
    println((1..5).map { async { slowSquare(it) } }.awaitAll())
    println(listOf(runCatching { Child().size }, runCatching { Child("x").size }))
}
